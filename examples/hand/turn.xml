<clip version="1" name="turn" rig="hand.glb">
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06 0" rotation="0.06994 0 0 0.99755"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.01474 0.78355 -0.05616 0.6186"/>
    <joint name="Thumb2" rotation="0.58875 0 0 0.80832"/>
    <joint name="Thumb3" rotation="0.19015 0 0 0.98175"/>
    <joint name="Index1" rotation="-0.08541 0.13867 -0.02422 0.98635"/>
    <joint name="Index2" rotation="0.56896 0 0 0.82237"/>
    <joint name="Index3" rotation="0.26988 0 0 0.96289"/>
    <joint name="Middle1" rotation="-0.08932 0.11495 0.05182 0.98799"/>
    <joint name="Middle2" rotation="0.58098 0 0 0.81392"/>
    <joint name="Middle3" rotation="0.3506 0 0 0.93653"/>
    <joint name="Ring1" rotation="-0.06369 -0.2623 -0.03213 0.96235"/>
    <joint name="Ring2" rotation="0.57486 0 0 0.81826"/>
    <joint name="Ring3" rotation="0.31042 0 0 0.9506"/>
    <joint name="Little1" rotation="-0.14552 -0.63492 -0.09365 0.75295"/>
    <joint name="Little2" rotation="0.60435 0 0 0.79672"/>
    <joint name="Little3" rotation="0.51475 0 0 0.85734"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06089 0" rotation="0.0701 0.02061 0.00668 0.9973"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.01375 0.77326 -0.07794 0.62913"/>
    <joint name="Thumb2" rotation="0.58786 0 0 0.80896"/>
    <joint name="Thumb3" rotation="0.16114 0 0 0.98693"/>
    <joint name="Index1" rotation="-0.17991 0.13518 0.0067 0.97433"/>
    <joint name="Index2" rotation="0.57259 0 0 0.81984"/>
    <joint name="Index3" rotation="0.44317 0 0 0.89644"/>
    <joint name="Middle1" rotation="-0.0825 0.07381 0.05017 0.99259"/>
    <joint name="Middle2" rotation="0.57935 0 0 0.81508"/>
    <joint name="Middle3" rotation="0.34159 0 0 0.93985"/>
    <joint name="Ring1" rotation="-0.05447 -0.28211 -0.04979 0.95654"/>
    <joint name="Ring2" rotation="0.57271 0 0 0.81976"/>
    <joint name="Ring3" rotation="0.29626 0 0 0.95511"/>
    <joint name="Little1" rotation="-0.12661 -0.56806 -0.04636 0.81187"/>
    <joint name="Little2" rotation="0.60537 0 0 0.79594"/>
    <joint name="Little3" rotation="0.45083 0 0 0.89261"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06119 0" rotation="0.07049 0.04122 0.01195 0.99659"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.01015 0.76224 -0.09406 0.64034"/>
    <joint name="Thumb2" rotation="0.58748 0 0 0.80924"/>
    <joint name="Thumb3" rotation="0.14187 0 0 0.98988"/>
    <joint name="Index1" rotation="-0.21291 0.22708 0.01701 0.95017"/>
    <joint name="Index2" rotation="0.567 0 0 0.82372"/>
    <joint name="Index3" rotation="0.539 0 0 0.84231"/>
    <joint name="Middle1" rotation="-0.08283 0.05297 0.02947 0.99472"/>
    <joint name="Middle2" rotation="0.57808 0 0 0.81598"/>
    <joint name="Middle3" rotation="0.33844 0 0 0.94099"/>
    <joint name="Ring1" rotation="-0.04956 -0.30447 -0.06404 0.94907"/>
    <joint name="Ring2" rotation="0.57129 0 0 0.82075"/>
    <joint name="Ring3" rotation="0.28758 0 0 0.95776"/>
    <joint name="Little1" rotation="-0.0433 -0.554 0.02778 0.83093"/>
    <joint name="Little2" rotation="0.58992 0 0 0.80746"/>
    <joint name="Little3" rotation="0.26733 0 0 0.9636"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06071 0" rotation="0.07098 0.0618 0.01463 0.99545"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.00895 0.74292 -0.09377 0.66272"/>
    <joint name="Thumb2" rotation="0.5877 0 0 0.80908"/>
    <joint name="Thumb3" rotation="0.13893 0 0 0.9903"/>
    <joint name="Index1" rotation="-0.19145 0.30942 0.07359 0.92854"/>
    <joint name="Index2" rotation="0.57751 0 0 0.81638"/>
    <joint name="Index3" rotation="0.53847 0 0 0.84264"/>
    <joint name="Middle1" rotation="-0.08856 0.03351 0.0106 0.99545"/>
    <joint name="Middle2" rotation="0.57745 0 0 0.81643"/>
    <joint name="Middle3" rotation="0.34375 0 0 0.93906"/>
    <joint name="Ring1" rotation="-0.05401 -0.33849 -0.06501 0.93716"/>
    <joint name="Ring2" rotation="0.57084 0 0 0.82106"/>
    <joint name="Ring3" rotation="0.28684 0 0 0.95798"/>
    <joint name="Little1" rotation="-0.0371 -0.58308 0.03356 0.81087"/>
    <joint name="Little2" rotation="0.58562 0 0 0.81059"/>
    <joint name="Little3" rotation="0.24909 0 0 0.96848"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05975 0" rotation="0.07134 0.08235 0.01403 0.99395"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.00279 0.72218 -0.08566 0.68637"/>
    <joint name="Thumb2" rotation="0.58802 0 0 0.80885"/>
    <joint name="Thumb3" rotation="0.14748 0 0 0.98907"/>
    <joint name="Index1" rotation="-0.13082 0.37477 0.0936 0.91306"/>
    <joint name="Index2" rotation="0.58888 0 0 0.80822"/>
    <joint name="Index3" rotation="0.45745 0 0 0.88924"/>
    <joint name="Middle1" rotation="-0.09726 0.01554 -0.00666 0.99511"/>
    <joint name="Middle2" rotation="0.57721 0 0 0.81659"/>
    <joint name="Middle3" rotation="0.35362 0 0 0.93539"/>
    <joint name="Ring1" rotation="-0.16789 -0.34281 -0.09327 0.91956"/>
    <joint name="Ring2" rotation="0.57449 0 0 0.81851"/>
    <joint name="Ring3" rotation="0.48115 0 0 0.87664"/>
    <joint name="Little1" rotation="-0.04275 -0.61023 0.02874 0.79055"/>
    <joint name="Little2" rotation="0.58465 0 0 0.81128"/>
    <joint name="Little3" rotation="0.26226 0 0 0.965"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05896 0" rotation="0.07135 0.10288 0.01 0.99208"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.00545 0.70019 -0.07456 0.71003"/>
    <joint name="Thumb2" rotation="0.58762 0 0 0.80914"/>
    <joint name="Thumb3" rotation="0.15611 0 0 0.98774"/>
    <joint name="Index1" rotation="-0.03479 0.37957 0.06338 0.92233"/>
    <joint name="Index2" rotation="0.58134 0 0 0.81366"/>
    <joint name="Index3" rotation="0.30259 0 0 0.95312"/>
    <joint name="Middle1" rotation="-0.10418 -0.00106 -0.02263 0.9943"/>
    <joint name="Middle2" rotation="0.57684 0 0 0.81685"/>
    <joint name="Middle3" rotation="0.3606 0 0 0.93272"/>
    <joint name="Ring1" rotation="-0.23347 -0.27037 -0.0932 0.92936"/>
    <joint name="Ring2" rotation="0.58089 0 0 0.81398"/>
    <joint name="Ring3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Little1" rotation="-0.03879 -0.63004 0.02158 0.7753"/>
    <joint name="Little2" rotation="0.58417 0 0 0.81163"/>
    <joint name="Little3" rotation="0.2664 0 0 0.96386"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05886 0" rotation="0.07086 0.12337 0.00301 0.98982"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.01247 0.67743 -0.06481 0.73262"/>
    <joint name="Thumb2" rotation="0.58602 0 0 0.8103"/>
    <joint name="Thumb3" rotation="0.15513 0 0 0.98789"/>
    <joint name="Index1" rotation="-0.03352 0.35055 0.06048 0.93399"/>
    <joint name="Index2" rotation="0.57817 0 0 0.81592"/>
    <joint name="Index3" rotation="0.2934 0 0 0.95599"/>
    <joint name="Middle1" rotation="-0.10529 -0.01636 -0.03739 0.9936"/>
    <joint name="Middle2" rotation="0.576 0 0 0.81745"/>
    <joint name="Middle3" rotation="0.35866 0 0 0.93347"/>
    <joint name="Ring1" rotation="-0.25766 -0.19929 -0.02221 0.9452"/>
    <joint name="Ring2" rotation="0.59097 0 0 0.80669"/>
    <joint name="Ring3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Little1" rotation="-0.02184 -0.64272 0.01548 0.76564"/>
    <joint name="Little2" rotation="0.58358 0 0 0.81206"/>
    <joint name="Little3" rotation="0.25367 0 0 0.96729"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05951 0" rotation="0.06981 0.14381 -0.00597 0.98712"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.09134 0.6798 0.0397 0.72661"/>
    <joint name="Thumb2" rotation="0.59654 0 0 0.80258"/>
    <joint name="Thumb3" rotation="0.37193 0 0 0.92826"/>
    <joint name="Index1" rotation="-0.04648 0.33619 0.04874 0.93938"/>
    <joint name="Index2" rotation="0.57576 0 0 0.81762"/>
    <joint name="Index3" rotation="0.29852 0 0 0.9544"/>
    <joint name="Middle1" rotation="-0.10012 -0.03379 -0.04716 0.99328"/>
    <joint name="Middle2" rotation="0.57476 0 0 0.81832"/>
    <joint name="Middle3" rotation="0.34673 0 0 0.93796"/>
    <joint name="Ring1" rotation="-0.19936 -0.10505 -0.00081 0.97428"/>
    <joint name="Ring2" rotation="0.58063 0 0 0.81417"/>
    <joint name="Ring3" rotation="0.51094 0 0 0.85961"/>
    <joint name="Little1" rotation="0.00264 -0.65436 0.01723 0.75598"/>
    <joint name="Little2" rotation="0.58263 0 0 0.81274"/>
    <joint name="Little3" rotation="0.22346 0 0 0.97471"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06049 0" rotation="0.06831 0.16418 -0.01561 0.98394"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.12292 0.73932 0.08114 0.65705"/>
    <joint name="Thumb2" rotation="0.60225 0 0 0.79831"/>
    <joint name="Thumb3" rotation="0.46525 0 0 0.88518"/>
    <joint name="Index1" rotation="-0.05621 0.32163 0.0361 0.94451"/>
    <joint name="Index2" rotation="0.57309 0 0 0.81949"/>
    <joint name="Index3" rotation="0.29763 0 0 0.95468"/>
    <joint name="Middle1" rotation="-0.09226 -0.0584 -0.04731 0.99289"/>
    <joint name="Middle2" rotation="0.57348 0 0 0.81922"/>
    <joint name="Middle3" rotation="0.32927 0 0 0.94423"/>
    <joint name="Ring1" rotation="-0.0927 -0.08904 0.02708 0.99134"/>
    <joint name="Ring2" rotation="0.58086 0 0 0.814"/>
    <joint name="Ring3" rotation="0.32607 0 0 0.94534"/>
    <joint name="Little1" rotation="0.03056 -0.66486 0.02331 0.74598"/>
    <joint name="Little2" rotation="0.5815 0 0 0.81354"/>
    <joint name="Little3" rotation="0.18315 0 0 0.98308"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06114 0" rotation="0.06656 0.18446 -0.02448 0.98028"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.08414 0.78954 0.10652 0.5985"/>
    <joint name="Thumb2" rotation="0.60766 0 0 0.7942"/>
    <joint name="Thumb3" rotation="0.4744 0 0 0.88031"/>
    <joint name="Index1" rotation="-0.06607 0.30659 0.02353 0.94925"/>
    <joint name="Index2" rotation="0.57089 0 0 0.82103"/>
    <joint name="Index3" rotation="0.29806 0 0 0.95455"/>
    <joint name="Middle1" rotation="-0.08575 -0.08314 -0.04738 0.99171"/>
    <joint name="Middle2" rotation="0.57262 0 0 0.81982"/>
    <joint name="Middle3" rotation="0.31342 0 0 0.94961"/>
    <joint name="Ring1" rotation="-0.07067 -0.11777 0.033 0.98997"/>
    <joint name="Ring2" rotation="0.57857 0 0 0.81563"/>
    <joint name="Ring3" rotation="0.29408 0 0 0.95578"/>
    <joint name="Little1" rotation="0.05645 -0.67477 0.02815 0.73533"/>
    <joint name="Little2" rotation="0.5806 0 0 0.81419"/>
    <joint name="Little3" rotation="0.14544 0 0 0.98937"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06104 0" rotation="0.0649 0.20467 -0.03129 0.97618"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="-0.01268 0.81774 0.08528 0.5691"/>
    <joint name="Thumb2" rotation="0.607 0 0 0.7947"/>
    <joint name="Thumb3" rotation="0.40578 0 0 0.91397"/>
    <joint name="Index1" rotation="-0.07827 0.29051 0.01107 0.9536"/>
    <joint name="Index2" rotation="0.56966 0 0 0.82188"/>
    <joint name="Index3" rotation="0.30443 0 0 0.95253"/>
    <joint name="Middle1" rotation="-0.18864 -0.08314 -0.0441 0.97753"/>
    <joint name="Middle2" rotation="0.57464 0 0 0.8184"/>
    <joint name="Middle3" rotation="0.48616 0 0 0.87387"/>
    <joint name="Ring1" rotation="-0.06822 -0.14566 0.0338 0.9864"/>
    <joint name="Ring2" rotation="0.57839 0 0 0.81576"/>
    <joint name="Ring3" rotation="0.29606 0 0 0.95517"/>
    <joint name="Little1" rotation="0.07593 -0.685 0.02682 0.72408"/>
    <joint name="Little2" rotation="0.5802 0 0 0.81447"/>
    <joint name="Little3" rotation="0.1223 0 0 0.99249"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.06025 0" rotation="0.06366 0.22478 -0.03512 0.97169"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.04919 0.81914 -0.00387 0.57146"/>
    <joint name="Thumb2" rotation="0.59305 0 0 0.80516"/>
    <joint name="Thumb3" rotation="0.23507 0 0 0.97198"/>
    <joint name="Index1" rotation="-0.0918 0.27285 -0.00242 0.95766"/>
    <joint name="Index2" rotation="0.5694 0 0 0.82206"/>
    <joint name="Index3" rotation="0.31485 0 0 0.94914"/>
    <joint name="Middle1" rotation="-0.25105 -0.00835 -0.0269 0.96757"/>
    <joint name="Middle2" rotation="0.58285 0 0 0.81258"/>
    <joint name="Middle3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Ring1" rotation="-0.07166 -0.176 0.03305 0.98122"/>
    <joint name="Ring2" rotation="0.5787 0 0 0.81554"/>
    <joint name="Ring3" rotation="0.30705 0 0 0.9517"/>
    <joint name="Little1" rotation="0.08841 -0.696 0.01808 0.71235"/>
    <joint name="Little2" rotation="0.58025 0 0 0.81444"/>
    <joint name="Little3" rotation="0.11522 0 0 0.99334"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05929 0" rotation="0.06313 0.24482 -0.03559 0.96686"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.03806 0.8106 -0.01518 0.58417"/>
    <joint name="Thumb2" rotation="0.59064 0 0 0.80694"/>
    <joint name="Thumb3" rotation="0.22382 0 0 0.97463"/>
    <joint name="Index1" rotation="-0.10276 0.25349 -0.01846 0.96169"/>
    <joint name="Index2" rotation="0.56961 0 0 0.82191"/>
    <joint name="Index3" rotation="0.32204 0 0 0.94672"/>
    <joint name="Middle1" rotation="-0.26587 0.0631 0.04742 0.96077"/>
    <joint name="Middle2" rotation="0.59793 0 0 0.80155"/>
    <joint name="Middle3" rotation="0.56464 0 0 0.82534"/>
    <joint name="Ring1" rotation="-0.07665 -0.20339 0.0251 0.97577"/>
    <joint name="Ring2" rotation="0.57892 0 0 0.81538"/>
    <joint name="Ring3" rotation="0.32 0 0 0.94742"/>
    <joint name="Little1" rotation="0.08807 -0.71667 0.01261 0.69172"/>
    <joint name="Little2" rotation="0.58003 0 0 0.81459"/>
    <joint name="Little3" rotation="0.11492 0 0 0.99338"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05881 0" rotation="0.06349 0.26477 -0.03288 0.96166"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.02434 0.80242 -0.02066 0.5959"/>
    <joint name="Thumb2" rotation="0.59035 0 0 0.80715"/>
    <joint name="Thumb3" rotation="0.22857 0 0 0.97353"/>
    <joint name="Index1" rotation="-0.10347 0.21646 -0.0189 0.97061"/>
    <joint name="Index2" rotation="0.56972 0 0 0.82184"/>
    <joint name="Index3" rotation="0.31844 0 0 0.94794"/>
    <joint name="Middle1" rotation="-0.20654 0.15438 0.05363 0.96469"/>
    <joint name="Middle2" rotation="0.57608 0 0 0.8174"/>
    <joint name="Middle3" rotation="0.54363 0 0 0.83932"/>
    <joint name="Ring1" rotation="-0.07722 -0.22231 0.00547 0.9719"/>
    <joint name="Ring2" rotation="0.57845 0 0 0.81572"/>
    <joint name="Ring3" rotation="0.32662 0 0 0.94516"/>
    <joint name="Little1" rotation="-0.0221 -0.73566 -0.0858 0.67153"/>
    <joint name="Little2" rotation="0.59384 0 0 0.80459"/>
    <joint name="Little3" rotation="0.36249 0 0 0.93199"/>
  </keyframe>
  <keyframe duration="0.03">
    <joint name="Palm" translation="0 0.05911 0" rotation="0.06472 0.28461 -0.02775 0.95606"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.017 0.79337 -0.0352 0.60748"/>
    <joint name="Thumb2" rotation="0.5897 0 0 0.80762"/>
    <joint name="Thumb3" rotation="0.2162 0 0 0.97635"/>
    <joint name="Index1" rotation="-0.09684 0.17759 -0.02082 0.97911"/>
    <joint name="Index2" rotation="0.56945 0 0 0.82203"/>
    <joint name="Index3" rotation="0.30017 0 0 0.95388"/>
    <joint name="Middle1" rotation="-0.11063 0.1599 0.05198 0.97954"/>
    <joint name="Middle2" rotation="0.58364 0 0 0.81202"/>
    <joint name="Middle3" rotation="0.37905 0 0 0.92537"/>
    <joint name="Ring1" rotation="-0.0725 -0.24218 -0.01382 0.96742"/>
    <joint name="Ring2" rotation="0.577 0 0 0.81674"/>
    <joint name="Ring3" rotation="0.32278 0 0 0.94647"/>
    <joint name="Little1" rotation="-0.08637 -0.68378 -0.13355 0.71214"/>
    <joint name="Little2" rotation="0.59998 0 0 0.80001"/>
    <joint name="Little3" rotation="0.48242 0 0 0.87594"/>
  </keyframe>
  <keyframe duration="0">
    <joint name="Palm" translation="0 0.06 0" rotation="0.06661 0.30431 -0.02134 0.95"/>
    <joint name="Wrist" rotation="0.27155 0 0 0.96243"/>
    <joint name="Thumb1" rotation="0.01474 0.78355 -0.05616 0.6186"/>
    <joint name="Thumb2" rotation="0.58875 0 0 0.80832"/>
    <joint name="Thumb3" rotation="0.19015 0 0 0.98175"/>
    <joint name="Index1" rotation="-0.08541 0.13867 -0.02422 0.98635"/>
    <joint name="Index2" rotation="0.56896 0 0 0.82237"/>
    <joint name="Index3" rotation="0.26988 0 0 0.96289"/>
    <joint name="Middle1" rotation="-0.08932 0.11495 0.05182 0.98799"/>
    <joint name="Middle2" rotation="0.58098 0 0 0.81392"/>
    <joint name="Middle3" rotation="0.3506 0 0 0.93653"/>
    <joint name="Ring1" rotation="-0.06369 -0.2623 -0.03213 0.96235"/>
    <joint name="Ring2" rotation="0.57486 0 0 0.81826"/>
    <joint name="Ring3" rotation="0.31042 0 0 0.9506"/>
    <joint name="Little1" rotation="-0.14552 -0.63492 -0.09365 0.75295"/>
    <joint name="Little2" rotation="0.60435 0 0 0.79672"/>
    <joint name="Little3" rotation="0.51475 0 0 0.85734"/>
  </keyframe>
</clip>
